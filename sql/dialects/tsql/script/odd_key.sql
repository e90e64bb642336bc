{{! SQL Server compares text without its trailing spaces. A composite key's encoding has lengths. }}
{{^composite}}
{{#key}}
{{#is_text}}
WHEN DATALENGTH({{column}}) <> DATALENGTH(RTRIM({{column}})) THEN 'the key ends in a space, which SQL Server would ignore'
{{/is_text}}
{{/key}}
{{/composite}}
