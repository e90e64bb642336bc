SELECT COUNT(*) FROM ({{>load/absent}}) absent
