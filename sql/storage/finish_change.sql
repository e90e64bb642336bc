{{! Comes after change_type, where an engine needs it. }}
