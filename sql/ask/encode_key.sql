{{#key}}{{>hash/part}} || {{/key}}''
