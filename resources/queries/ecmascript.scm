; What JavaScript and TypeScript share.
[
  (identifier) (property_identifier) (private_property_identifier)
  (shorthand_property_identifier) (shorthand_property_identifier_pattern)
] @reference

(function_declaration name: (_) @function) @whole
(generator_function_declaration name: (_) @function) @whole
(class_declaration name: (_) @class) @whole
(method_definition name: [(property_identifier) (private_property_identifier)] @method) @whole
(pair key: (property_identifier) @method value: [(arrow_function) (function_expression)]) @whole
(variable_declarator
  name: (identifier) @function value: [(arrow_function) (function_expression) (generator_function)]) @whole
(variable_declarator name: (identifier) @class value: (class)) @whole
(assignment_expression
  left: (member_expression property: (property_identifier) @function)
  right: [(arrow_function) (function_expression)]) @whole

(program (lexical_declaration "const" (variable_declarator name: (identifier) @constant) @whole))
(program (lexical_declaration "let" (variable_declarator name: (identifier) @variable) @whole))
(program (variable_declaration (variable_declarator name: (identifier) @variable) @whole))
(export_statement (lexical_declaration "const" (variable_declarator name: (identifier) @constant) @whole))
(export_statement (lexical_declaration "let" (variable_declarator name: (identifier) @variable) @whole))
(export_statement (variable_declaration (variable_declarator name: (identifier) @variable) @whole))
(export_statement declaration: (_)) @wrapper

(import_statement source: (string) @import)
(export_statement source: (string) @import)
(call_expression function: (import) arguments: (arguments . (string) @import))
(call_expression function: (identifier) @_called arguments: (arguments . (string) @import) (#eq? @_called "require"))
