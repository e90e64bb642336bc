SELECT COUNT(*) FROM ({{>load/held}}) held
