{{#tracked}}{{>hash/part}} || {{/tracked}}''
