{{! Comes before the time that in_zone.sql follows. }}
