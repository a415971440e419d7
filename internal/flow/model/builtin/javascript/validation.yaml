types:
  - name: Joi @hapi/joi
    is: joi
propagators:
  - call: (zod|joi|yup)*.(number|int|bigint|boolean|bool|date|enum|nativeEnum|literal|valid|oneOf|uuid|guid|cuid|cuid2|ulid|alphanum|hex|datetime|token)
      express-validator.*.(isInt|isFloat|isNumeric|isBoolean|isUUID|isMongoId|isIn|isAlpha|isAlphanumeric|isISO8601|isSlug)
      class-validator.(IsInt|IsNumber|IsNumberString|IsBoolean|IsUUID|IsMongoId|IsIn|IsEnum|IsAlpha|IsAlphanumeric|IsDate|IsDateString)
      @nestjs/common.(ParseIntPipe|ParseFloatPipe|ParseBoolPipe|ParseUUIDPipe|ParseEnumPipe)
    op: admit-inert
  - call: (zod|joi)*.(ip|ipv4|hostname|domain) express-validator.*.(isIP|isFQDN) class-validator.(IsIP|IsFQDN)
    op: admit-host
  - call: (zod|joi|yup)*.(string|email|url) express-validator.*.(isString|isEmail) class-validator.(IsString|IsEmail)
    op: admit-text
  - call: (zod|joi|yup)*.(regex|pattern|matches) express-validator.*.matches class-validator.Matches
    op: admit-match
    from: 0
  - call: (zod|joi|yup)*.(object|strictObject|extend|merge|keys|shape)
    op: admit-fields
    from: 0
  - call: (zod|joi|yup)*.(array|items|of)
    op: admit-each
    from: 0
  - call: (zod|joi|yup)*.(or|passthrough|catchall|loose|unknown)
    op: admit-any
  - call: express-validator.(body|query|param|check)
    op: admit-part
    from: 0
  - call: express-validator.validationResult.isEmpty
    op: outcome
  - call: zod*.(parse|parseAsync) joi*.validateAsync yup*.(validate|validateSync)
    op: parse
    from: 0
  - call: .(safeParse|safeParseAsync) joi*.validate
    op: try-parse
    from: 0
  - call: .input
    op: admit-all
    from: 0
    when: file=rocedure
  - call: celebrate.celebrate express-validation.validate
    op: same
    from: 0
