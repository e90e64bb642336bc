(''{{#overwritten}} || {{>hash/part}}{{/overwritten}})
