package architecture

import (
	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/strs"
)

const (
	verbs     strs.List = "get post put patch delete head options request"
	sqlAlone  strs.List = "execute executemany exec query fetch fetchrow fetchval fetch_all fetch_one raw read_sql"
	goSQL     strs.List = "Query QueryRow QueryContext QueryRowContext Queryx QueryRowx Exec ExecContext MustExec NamedExec Get GetContext Select SelectContext Raw"
	restCalls strs.List = "getForObject getForEntity postForObject postForEntity patchForObject exchange put delete"
)

func libraries() map[ir.Language][]api {
	return map[ir.Language][]api{
		ir.Python: {
			{effect: callsOutside, names: verbs, on: "requests.", hint: "requests"},
			{effect: callsOutside, names: "request urlopen", on: "urllib3.", hint: "urllib3"},
			{effect: callsOutside, names: "urlopen", on: "urllib.request. urllib2.", timeout: timeout{argument: 3, global: "setdefaulttimeout"}},
			{effect: callsOutside, names: "create_connection", on: "socket.", timeout: timeout{argument: 2, global: "setdefaulttimeout"}},
			{effect: callsOutside, names: "HTTPConnection HTTPSConnection SMTP SMTP_SSL FTP", on: "http.client. smtplib. ftplib.", timeout: timeout{global: "setdefaulttimeout"}},
			{effect: callsOutside, names: verbs + " stream", on: "httpx.", hint: "httpx", timeout: timeout{builtIn: true}},
			{effect: callsOutside, names: verbs, on: "aiohttp.", hint: "aiohttp", timeout: timeout{builtIn: true}},
			{effect: callsOutside, names: "client resource create retrieve", on: "boto3. stripe. openai. anthropic. twilio.", timeout: timeout{builtIn: true}},
			{effect: runsSQL, names: sqlAlone},
			{effect: readsRows, names: "get filter filter_by exclude first one one_or_none all count exists get_or_404 first_or_404 aggregate", via: ".objects .query"},
			{effect: readsRows, names: "all", via: ".query", everything: "all"},
			{effect: readsRows, names: "query get scalar scalars", on: "sqlalchemy. sqlmodel. flask_sqlalchemy.", via: "session db"},
			{effect: readsRows, names: "query scalar scalars", via: "session .db"},
			{effect: readsRows, names: "get", via: "session .db", takesModel: true},
			{effect: readsRows, names: "find_one count_documents get_object_or_404"},
			{effect: writesRows, names: "create update delete bulk_create get_or_create update_or_create", via: ".objects .query"},
			{effect: writesRows, names: "commit insert_one insert_many update_one update_many delete_one delete_many"},
		},
		ir.JavaScript: {
			{effect: callsOutside, names: "fetch", on: "fetch node-fetch cross-fetch undici.fetch", timeout: timeout{argument: 2}},
			{effect: callsOutside, names: "axios request", on: "axios", hint: "axios", timeout: timeout{argument: 1, global: "defaults.timeout"}},
			{effect: callsOutside, names: "get delete head options", on: "axios.", hint: "axios", timeout: timeout{argument: 2, global: "defaults.timeout"}},
			{effect: callsOutside, names: "post put patch", on: "axios.", hint: "axios", timeout: timeout{argument: 3, global: "defaults.timeout"}},
			{effect: callsOutside, names: "get request", on: "http.get http.request https.get https.request", hint: "http", timeout: timeout{argument: 1, later: true}},
			{effect: callsOutside, names: verbs + " got", on: "got", hint: "got", timeout: timeout{argument: 2}},
			{effect: callsOutside, names: verbs, on: "superagent.", hint: "superagent", timeout: timeout{later: true}},
			{effect: callsOutside, names: "create retrieve send", on: "stripe openai twilio @aws-sdk/ @anthropic-ai/ @sendgrid/", timeout: timeout{builtIn: true}},
			{effect: runsSQL, names: sqlAlone + " prepare all get run any one many $queryRawUnsafe"},
			{effect: readsRows, names: "findOne findBy findOneBy findOneOrFail findUnique findUniqueOrThrow findFirst findAll findMany findAndCountAll countDocuments", everything: "findAll findMany"},
			{effect: readsRows, names: "first select where whereIn pluck", via: ".knex .trx"},
			{effect: readsRows, names: "find count", via: "repository repo model .prisma", everything: "find"},
			{effect: writesRows, names: "insertOne insertMany updateOne updateMany deleteOne deleteMany createMany bulkCreate upsert"},
			{effect: writesRows, names: "create update delete save", via: "repository repo .prisma"},
		},
		ir.Go: {
			{effect: callsOutside, names: "Get Head Post PostForm", hint: `"net/http"`, timeout: timeout{global: "DefaultClient.Timeout"},
				on: "net/http.Get net/http.Head net/http.Post net/http.Client. net/http.DefaultClient."},
			{effect: callsOutside, names: "Do", on: "net/http.Client. net/http.DefaultClient.", hint: `"net/http"`, timeout: timeout{argument: 1, global: "DefaultClient.Timeout"}},
			{effect: runsSQL, names: goSQL},
			{effect: readsRows, names: "Query QueryRow QueryContext QueryRowContext", on: "database/sql. github.com/jackc/pgx github.com/jmoiron/sqlx."},
			{effect: readsRows, names: "First Take Last Find Count Pluck", on: "gorm.io/ github.com/jinzhu/gorm. xorm.io/", fills: true},
			{effect: readsRows, names: "Find FindOne", on: "go.mongodb.org/", hint: "go.mongodb.org/"},
			{effect: writesRows, names: "Create Save Update Updates Delete Insert InsertOne UpdateOne", on: "gorm.io/ github.com/jinzhu/gorm. xorm.io/ go.mongodb.org/"},
			{effect: readsStream, names: "ReadAll", on: "io. io/ioutil.", hint: "http.Request"},
		},
		ir.Java: {
			{effect: callsOutside, names: "send sendAsync", on: "java.net.http.HttpClient.", hint: "java.net.http", timeout: timeout{argument: 1, notOnClient: true}},
			{effect: callsOutside, names: "openConnection openStream", on: "java.net.URL. java.net.URI.", timeout: timeout{later: true, notOnClient: true}},
			{effect: callsOutside, names: restCalls, on: "org.springframework.web.client.RestTemplate.", hint: "RestTemplate"},
			{effect: callsOutside, names: "newCall", on: "okhttp3.", timeout: timeout{builtIn: true}},
			{effect: runsSQL, names: "execute executeQuery executeUpdate prepareStatement update query queryForObject queryForList queryForMap createQuery createNativeQuery"},
			{effect: readsRows, names: "executeQuery queryForObject queryForList queryForMap getResultList getSingleResult"},
			{effect: readsRows, names: "find", on: "jakarta.persistence. javax.persistence."},
			{effect: readsRows, names: "findBy findAllBy findFirstBy findAll findOne existsBy countBy getBy selectBy", via: "repository repo dao mapper", everything: "findAll"},
			{effect: readsRows, names: "findBy findAllBy findAll existsBy countBy", on: "org.springframework.data.", everything: "findAll"},
			{effect: writesRows, names: "save saveAll delete deleteBy persist merge", via: "repository repo dao entitymanager"},
			{effect: readsStream, names: "readAllBytes", hint: "HttpServletRequest"},
		},
	}
}

// What marks a function as one that runs beside others.
const (
	handlerDecorators strs.List = "route get post put patch delete api_view GetMapping PostMapping PutMapping PatchMapping DeleteMapping RequestMapping"
	handlerTypes      strs.List = "http.ResponseWriter gin.Context echo.Context fiber.Ctx HttpServletRequest"
	handlerParameters strs.List = "req request"
)

// What marks a function as guarded, in lower case, and a call as a change to a plain collection.
const (
	guardWords        strs.List = "lock rlock mutex synchronized semaphore once"
	unsafeCollections strs.List = "java.util.HashMap java.util.LinkedHashMap java.util.TreeMap java.util.ArrayList java.util.LinkedList java.util.HashSet"
	collectionWrites  strs.List = "put putIfAbsent computeIfAbsent merge add remove clear"
)

// What a name in an outside call's settings may contain, in lower case, if it can set a limit.
const limitWords strs.List = "timeout deadline signal withcontext transport requestfactory canceltoken"

// servedFolders hold what a server sends to browsers, often as a bundler left it.
const servedFolders strs.List = "public static assets"

// browserSigns are found only in code that runs in a page.
const browserSigns strs.List = "window. document.getElement document.querySelector document.createElement localStorage createObjectURL same-origin"

// smallTables are words in the names of tables that an administrator fills, and that stay small.
const smallTables strs.List = "config configuration setting option field role permission category categories type status tag " +
	"country countries currency currencies language migration version"

// requestBodies are how the resolved name of a request's body starts.
const requestBodies strs.List = "net/http.Request.Body jakarta.servlet.http.HttpServletRequest.getInputStream javax.servlet.http.HttpServletRequest.getInputStream"

// perItemCalls run their callback once for each item.
const perItemCalls strs.List = "forEach map flatMap"

// Folders of code that runs once and by hand, where speed and time-outs matter little.
const (
	migrationFolders strs.List = "migrations migration migrate alembic changelog"
	oneOffFolders    strs.List = migrationFolders + " seeds seeders scripts examples example docs benchmarks"
)

// How ORMs declare a column, and how migrations take one away.
const (
	columnCalls   strs.List = "Column mapped_column ForeignKey OneToOneField"
	columnTags    strs.List = `gorm:" xorm:" db:" bun:" bson:"`
	tableCalls    strs.List = "define init Schema pgTable mysqlTable sqliteTable"
	droppingCalls strs.List = "drop_column drop_table rename_table RemoveField RenameField DeleteModel removeColumn renameColumn " +
		"dropColumn dropColumns dropTable renameTable DropColumn RenameColumn DropTable"
	retypingCalls strs.List = "alter_column changeColumn AlterColumn"
)

var columnDecorators = []string{"Column", "PrimaryColumn", "PrimaryGeneratedColumn", "CreateDateColumn", "UpdateDateColumn", "JoinColumn", "Prop", "Property"}

// partialReads take some of a query's rows, or stream them.
const partialReads strs.List = "fetchone fetchmany limit paginate QueryRow QueryRowContext setMaxResults setMaxRows setFetchSize getSingleResult"

// responseParts are found in the resolved name of what an outside call returned.
const responseParts strs.List = "get() post() put() patch() delete() head() request() fetch() got() axios() Get() Post() Do() Response Header header cookies"
