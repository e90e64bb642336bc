SELECT {{#slots}}{{name}}, {{/slots}}_line, _problem, _record FROM {{reader}} AS judged
