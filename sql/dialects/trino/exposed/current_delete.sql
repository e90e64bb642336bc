{{! current_merge.sql leaves no old rows. }}
