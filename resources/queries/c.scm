; C++ has these too. A prototype is a reference: only what has a body is defined.
[(identifier) (type_identifier) (field_identifier)] @reference

(function_definition declarator: [
  (function_declarator declarator: (_) @function)
  (_ (function_declarator declarator: (_) @function))
  (_ (_ (function_declarator declarator: (_) @function)))
  (_ (pointer_declarator (pointer_declarator (function_declarator declarator: (_) @function))))
]) @whole
(struct_specifier name: (_) @struct body: (_)) @whole
(union_specifier name: (_) @union body: (_)) @whole
(enum_specifier name: (_) @enum body: (_)) @whole
(enumerator name: (_) @constant) @whole
(type_definition declarator: [
  (type_identifier) @type
  (_ declarator: (type_identifier) @type)
  (_ declarator: (_ (pointer_declarator declarator: (type_identifier) @type)))
  (_ declarator: (_ declarator: (_ (pointer_declarator declarator: (type_identifier) @type))))
]) @whole
(preproc_def name: (_) @macro) @whole
(preproc_function_def name: (_) @macro) @whole
(field_declaration declarator: [
  (field_identifier) @field
  (pointer_declarator declarator: (field_identifier) @field)
  (array_declarator declarator: (field_identifier) @field)
  (function_declarator declarator: (parenthesized_declarator (pointer_declarator (field_identifier) @field)))
]) @whole
(declaration declarator: [
  (identifier) @variable
  (pointer_declarator declarator: (identifier) @variable)
  (array_declarator declarator: (identifier) @variable)
  (init_declarator declarator: [
    (identifier) @variable
    (_ declarator: (identifier) @variable)
    (_ declarator: (_ declarator: (identifier) @variable))
  ])
]) @whole

(preproc_include path: (_) @import)
