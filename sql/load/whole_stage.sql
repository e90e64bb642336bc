{{delivered}}
