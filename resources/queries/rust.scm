[(identifier) (type_identifier) (field_identifier) (shorthand_field_identifier)] @reference

(function_item name: (_) @function) @whole
(function_signature_item name: (_) @function) @whole
(struct_item name: (_) @struct) @whole
(union_item name: (_) @union) @whole
(enum_item name: (_) @enum) @whole
(enum_variant name: (_) @constant) @whole
(trait_item name: (_) @trait) @whole
(type_item name: (_) @type) @whole
(associated_type name: (_) @type) @whole
(mod_item name: (_) @module body: (_)) @whole
(macro_definition name: (_) @macro) @whole
(const_item name: (_) @constant) @whole
(static_item name: (_) @variable) @whole
(field_declaration name: (_) @field) @whole
(impl_item type: [
  (type_identifier) @scope
  (primitive_type) @scope
  (scoped_type_identifier name: (_) @scope)
  (generic_type type: [(type_identifier) @scope (scoped_type_identifier name: (_) @scope)])
  (reference_type type: [(type_identifier) @scope (generic_type type: (type_identifier) @scope)])
]) @whole

(use_declaration argument: (_) @import)
(extern_crate_declaration name: (_) @import)
(mod_item name: (_) @import !body)
