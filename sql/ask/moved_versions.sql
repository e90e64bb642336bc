{{! Every other version is seen from both sides of a comparison, or from neither. }}
(SELECT * FROM {{versions}}
{{#by_time}}
 WHERE (_valid_from > {{early}}{{#has_late}} AND _valid_from <= {{late}}{{/has_late}})
    OR (_valid_to > {{early}}{{#has_late}} AND _valid_to <= {{late}}{{/has_late}})
{{/by_time}}
{{^by_time}}
 WHERE (_created > {{early}} AND _created <= {{late}})
    OR (_closed > {{early}} AND _closed <= {{late}})
    OR (_retired > {{early}} AND _retired <= {{late}})
{{/by_time}}
) AS moved
