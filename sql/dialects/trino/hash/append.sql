{{! Trino compiles an expression into one Java method, which a wide table would overfill. The
    argument of try gets a method of its own. }}
 || {{>hash/part}}{{#ends_group}}) || try(''{{/ends_group}}
