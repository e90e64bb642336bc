{{>exposed/drop_table}}
