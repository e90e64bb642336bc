{{! The default follows the locale, and may be the Buddhist or Japanese one. }}
SET GLOBAL Calendar = 'gregorian'
