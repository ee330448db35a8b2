[(identifier) (type_identifier) (field_identifier) (package_identifier)] @reference

(function_declaration name: (_) @function) @whole
(method_declaration name: (_) @method) @whole
(method_declaration
  receiver: (parameter_list (parameter_declaration type: [
    (type_identifier) @owner
    (generic_type type: (_) @owner)
    (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])
  ])))
(method_elem name: (_) @method) @whole
(type_spec name: (_) @struct type: (struct_type)) @whole
(type_spec name: (_) @interface type: (interface_type)) @whole
(type_spec name: (_) @type) @whole
(type_alias name: (_) @type) @whole
(field_declaration (field_identifier) @field) @whole
(const_spec (identifier) @constant) @whole
(var_spec (identifier) @variable) @whole

(import_spec path: (_) @import)
