{{#is_unborn}}(SELECT * FROM {{object}} WHERE FALSE){{/is_unborn}}{{^is_unborn}}{{object}} FOR TIMESTAMP AS OF TIMESTAMP {{instant}}{{/is_unborn}}
