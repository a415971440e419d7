package audit

import (
	"path"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/ir"
	"github.com/lingflow/lingflow/internal/layout"
	"github.com/lingflow/lingflow/internal/lists"
	"github.com/lingflow/lingflow/internal/manifest"
	"github.com/lingflow/lingflow/internal/redact"
)

// technologies has a line for each part of a stack: its name, and then how manifests
// and imports spell it, if not by that name.
var technologies = map[ir.Language]string{
	ir.Python: `django
		django-rest-framework djangorestframework rest_framework
		flask
		fastapi
		starlette
		aiohttp
		tornado
		sanic
		quart
		bottle
		celery
		graphql graphene strawberry strawberry-graphql ariadne
		jinja2
		sqlalchemy sqlalchemy flask-sqlalchemy flask_sqlalchemy sqlmodel
		sqlite sqlite3 aiosqlite
		postgresql psycopg psycopg2 psycopg2-binary asyncpg
		mysql pymysql mysqlclient MySQLdb mysql-connector-python mysql.connector
		mongodb pymongo motor mongoengine
		redis`,
	ir.JavaScript: `express
		fastify
		koa
		hono
		hapi @hapi/hapi
		nestjs @nestjs/core @nestjs/common
		next
		react
		vue
		angular @angular/core
		svelte
		electron
		graphql graphql @apollo/server
		prisma @prisma/client
		sequelize
		typeorm
		knex
		sqlite sqlite3 better-sqlite3 sql.js node:sqlite
		postgresql pg postgres
		mysql mysql mysql2
		mongodb mongodb mongoose
		redis redis ioredis`,
	ir.Go: `net/http
		gin github.com/gin-gonic/gin
		echo github.com/labstack/echo
		chi github.com/go-chi/chi
		fiber github.com/gofiber/fiber
		gorilla github.com/gorilla/mux
		beego github.com/beego/beego
		grpc google.golang.org/grpc
		gorm gorm.io/gorm
		sqlite modernc.org/sqlite github.com/mattn/go-sqlite3
		postgresql github.com/lib/pq github.com/jackc/pgx
		mysql github.com/go-sql-driver/mysql
		mongodb go.mongodb.org/mongo-driver
		redis github.com/redis/go-redis`,
	ir.Java: `spring org.springframework
		servlet javax.servlet jakarta.servlet
		jax-rs javax.ws.rs jakarta.ws.rs
		quarkus io.quarkus
		micronaut io.micronaut
		struts org.apache.struts org.apache.struts2
		hibernate org.hibernate
		mybatis org.mybatis org.apache.ibatis
		thymeleaf org.thymeleaf
		sqlite org.xerial org.sqlite
		postgresql org.postgresql
		mysql mysql com.mysql
		mongodb org.mongodb com.mongodb`,
}

// readManifests reads the manifests in scope, and those in the folders above it.
func (a *auditor) readManifests() {
	files, _ := a.subject.Project.List() // the gate has listed them
	for _, file := range files {
		above := func(asked string) bool { return path.Dir(file) == "." || strings.HasPrefix(asked, path.Dir(file)+"/") }
		if !manifest.Reads(file) || layout.IsVendored(file) || a.subject.Policy.IsTest(file) || (!a.subject.InScope(file) && !slices.ContainsFunc(a.subject.Paths, above)) {
			continue
		}
		found, err := manifest.Parse(file, a.subject.Project.Source(file).Text())
		if err != nil {
			a.BlindSpots = append(a.BlindSpots, BlindSpot{Kind: unparsed, Path: file, Reason: redact.Text(err.Error())})
		}
		for _, dependency := range found {
			dependency.Version = redact.Text(dependency.Version) // it may be a URL with a token
			a.Dependencies = append(a.Dependencies, dependency)
		}
	}
}

// stackOf names what the manifests ask for. Imports add what they leave out, such as the standard library.
func stackOf(dependencies []manifest.Dependency, imports map[ir.Language][]string) []string {
	stack := []string{}
	for language, table := range technologies {
		used := lists.Union(imports[language])
		for _, dependency := range dependencies {
			if dependency.Language == language && !dependency.Development && !dependency.Indirect {
				used = append(used, dependency.Name)
			}
		}
		for line := range strings.Lines(table) {
			words := strings.Fields(line)
			for _, spelling := range words[min(1, len(words)-1):] {
				if slices.ContainsFunc(used, func(name string) bool { return isPartOf(name, spelling) }) {
					stack = append(stack, words[0])
				}
			}
		}
	}
	slices.Sort(stack)
	return slices.Compact(stack)
}

func isPartOf(name, library string) bool {
	rest, found := strings.CutPrefix(name, library)
	return found && (rest == "" || strings.ContainsRune("./:", rune(rest[0])))
}
