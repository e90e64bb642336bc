{{>engine/drop_work_table}}
