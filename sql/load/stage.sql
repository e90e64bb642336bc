-- Stage the delivery, with each row's hash.
{{>load/delivered}}
