concat('0:0:'{{#overwritten}}, {{>hash/part}}{{/overwritten}})
