{{! Comes between prepare_change and change_type, where an engine needs it. }}
