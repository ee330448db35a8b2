(namespace_identifier) @reference

(class_specifier name: (_) @class body: (_)) @whole
(namespace_definition name: (_) @module) @whole
(alias_declaration name: (_) @type) @whole
(concept_definition name: (_) @type) @whole
(field_declaration declarator: (function_declarator declarator: (field_identifier) @method) default_value: (_)) @whole
(template_declaration) @wrapper
