FROM ({{>checks/rows}}) AS checked
WHERE NOT {{>checks/outcome}}
