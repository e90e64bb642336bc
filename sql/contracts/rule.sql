({{rule}}
)
