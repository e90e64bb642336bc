{{! The IEEE 754 bits, with one zero. to_ieee754_64 knows only one NaN. }}
IF({{column}} = 0, '0000000000000000', lower(to_hex(to_ieee754_64({{column}}))))
