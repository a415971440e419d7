# "number" and "text" are each language's own types, under the names that its models give them.
propagators:
  - call: number boolean
    op: number
  - call: text
    op: text
  - call: .(toString|intern|valueOf)
    op: text
  - call: .(trim|strip|toLowerCase|toUpperCase)
    op: edit
  - call: .length
    op: length
  - call: .(host|hostname|netloc|origin|Host|Hostname|getHost|getAuthority)
    op: host
  - call: .(is_private|is_global|IsPrivate|isSiteLocalAddress)
    op: screen
  - call: .(equals|contentEquals)
    op: equals
  - call: .equalsIgnoreCase
    op: resembles
  - call: .(indexOf|lastIndexOf)
    op: position
  - call: .(contains|containsKey|includes|has|hasOwnProperty)
    op: contains
  - call: .(startsWith|startswith)
    op: starts-with
  - call: .(endsWith|endswith)
    op: ends-with
  - call: .(wrap|decrypt|decompress|convert|convertValue|makeHtml|doFinal)
    from: self 0
  - call: .charAt
    op: char-at
  - call: .clear
    op: clear
  - call: .(keys|keySet)
    op: keys
  - call: .values
    op: values
  - call: .(items|entries|entrySet)
    op: entries
