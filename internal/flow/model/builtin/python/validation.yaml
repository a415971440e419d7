types:
  - name: pydantic.BaseModel pydantic.v1.BaseModel ninja.Schema
    is: schema.Model
propagators:
  - call: (rest_framework|django.forms|wtforms)*.(IntegerField|FloatField|DecimalField|BooleanField|DateField|DateTimeField|UUIDField|ChoiceField|SlugField)
      (rest_framework|django.forms)*.(MultipleChoiceField|TypedChoiceField|TypedMultipleChoiceField|TimeField|DurationField|NullBooleanField|SplitDateTimeField)
      django.forms*.(ModelChoiceField|ModelMultipleChoiceField) django_scopes.forms.(SafeModelChoiceField|SafeModelMultipleChoiceField)
      rest_framework*.(PrimaryKeyRelatedField|SlugRelatedField|HyperlinkedRelatedField)
      (marshmallow|webargs|apiflask)*.(Int|Integer|Float|Decimal|Bool|Boolean|Date|DateTime|UUID|Enum) pydantic.(conint|confloat)
      (marshmallow|webargs|apiflask)*.OneOf wtforms*.(AnyOf|UUID) django.core.validators.validate_slug
    op: admit-inert
  - call: django.forms*.GenericIPAddressField rest_framework*.IPAddressField marshmallow*.(IP|IPv4) wtforms*.IPAddress
      pydantic*.IPvAnyAddress
    op: admit-host
  - call: (rest_framework|django.forms)*.RegexField django.core.validators.RegexValidator (marshmallow|webargs|apiflask|wtforms)*.Regexp
    op: admit-match
    from: 0 regex
  - call: (rest_framework|django.forms)*.CharField (marshmallow|webargs|apiflask)*.(Str|String|List|DelimitedList)
      wtforms*.(StringField|TextAreaField|HiddenField|SearchField)
    op: admit-all
    from: 0+ keywords
  - call: pydantic.(Field|constr|StringConstraints) fastapi.(Query|Path|Form|Body|Header)
    op: admit-match
    from: pattern regex
  - call: schema.Model.(model_validate|model_validate_json|parse_obj|parse_raw) marshmallow.Schema.(load|loads)
    op: parse
    from: 0
