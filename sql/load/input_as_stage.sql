({{>load/delivered}})
