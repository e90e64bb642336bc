{{! fill.sql leaves no old rows. }}
