{{! Comes before change_type, where an engine needs it. }}
