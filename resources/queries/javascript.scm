(field_definition property: (_) @method value: [(arrow_function) (function_expression)]) @whole
(field_definition property: [(property_identifier) (private_property_identifier)] @field) @whole
