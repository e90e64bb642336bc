tables:
  spelled: {key: [id], columns: {due: {type: date}}}
