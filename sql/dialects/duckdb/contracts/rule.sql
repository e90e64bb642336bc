{{#forgives}}TRY{{/forgives}}({{rule}}
)
