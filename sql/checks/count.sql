SELECT COUNT(*)
{{>checks/failing}}
