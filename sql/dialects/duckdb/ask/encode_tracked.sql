{{! A chain of || would nest too deeply for a wide table. }}
concat({{#tracked}}{{>hash/part}}, {{/tracked}}'')
