[(identifier) (type_identifier)] @reference

(class_declaration name: (_) @class) @whole
(record_declaration name: (_) @class) @whole
(interface_declaration name: (_) @interface) @whole
(annotation_type_declaration name: (_) @interface) @whole
(enum_declaration name: (_) @enum) @whole
(enum_constant name: (_) @constant) @whole
(method_declaration name: (_) @method) @whole
(constructor_declaration name: (_) @method) @whole
(annotation_type_element_declaration name: (_) @method) @whole
(field_declaration declarator: (variable_declarator name: (_) @variable)) @whole
(constant_declaration declarator: (variable_declarator name: (_) @constant)) @whole

(import_declaration [(scoped_identifier) (identifier)] @import)
