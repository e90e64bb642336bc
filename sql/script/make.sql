{{>engine/make_work_table}}
