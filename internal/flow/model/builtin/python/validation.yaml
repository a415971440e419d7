types:
  - name: pydantic.BaseModel pydantic.v1.BaseModel ninja.Schema
    is: schema.Model
propagators:
  - call: (rest_framework|django.forms|wtforms)*.(IntegerField|FloatField|DecimalField|BooleanField|DateField|DateTimeField|UUIDField|ChoiceField|SlugField)
      marshmallow*.(Int|Integer|Float|Decimal|Bool|Boolean|Date|DateTime|UUID|Enum) pydantic.(conint|confloat)
    op: admit-inert
  - call: pydantic.(Field|constr|StringConstraints) fastapi.(Query|Path|Form|Body|Header)
    op: admit-match
    from: pattern regex
  - call: schema.Model.(model_validate|model_validate_json|parse_obj|parse_raw) marshmallow.Schema.(load|loads)
    op: parse
    from: 0
