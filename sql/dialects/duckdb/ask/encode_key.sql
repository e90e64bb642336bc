{{! A chain of || would nest too deeply for a wide table. }}
concat({{#key}}{{>hash/part}}, {{/key}}'')
