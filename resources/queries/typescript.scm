(type_identifier) @reference

(abstract_class_declaration name: (_) @class) @whole
(interface_declaration name: (_) @interface) @whole
(type_alias_declaration name: (_) @type) @whole
(enum_declaration name: (_) @enum) @whole
(enum_body name: (property_identifier) @constant @whole)
(enum_assignment name: (property_identifier) @constant) @whole
(internal_module name: (identifier) @module) @whole
(ambient_declaration (function_signature name: (_) @function) @whole)
(interface_body (method_signature name: (property_identifier) @method) @whole)
(interface_body (property_signature name: (property_identifier) @field) @whole)
(abstract_method_signature name: (property_identifier) @method) @whole
(public_field_definition name: (_) @method value: [(arrow_function) (function_expression)]) @whole
(public_field_definition name: [(property_identifier) (private_property_identifier)] @field) @whole

(import_require_clause source: (string) @import)
