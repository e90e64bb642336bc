{{#key_ids}}{{key_id}}{{^last}}, {{/last}}{{/key_ids}}
