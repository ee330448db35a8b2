(identifier) @reference

(function_definition name: (identifier) @function) @whole
(class_definition name: (identifier) @class) @whole
(decorated_definition) @wrapper
(type_alias_statement left: (type [(identifier) @type (generic_type (identifier) @type)])) @whole
(assignment left: [(identifier) @assigned (pattern_list (identifier) @assigned)])

(import_statement name: [(dotted_name) @import (aliased_import name: (dotted_name) @import)])
(import_from_statement module_name: (_) @import)
