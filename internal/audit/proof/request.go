package proof

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/lingflow/lingflow/internal/strs"
)

// Request says how a marker is carried. It has no host: it can only go to the sandbox's loopback.
type Request struct {
	Method string `json:"method"`
	// Path has its parameters as {name}.
	Path string `json:"path"`
	// Input is the name that takes the marker: in the path, the query and the body. Dots lead into JSON.
	Input    string         `json:"input"`
	Encoding encoding       `json:"encoding"`
	Fields   map[string]any `json:"fields,omitempty"`
	// Headers sends the input as a header and a cookie too.
	Headers bool `json:"headers,omitempty"`
}

// encoding is the form of a request's body.
type encoding string

const (
	asForm   encoding = "form"
	asJSON   encoding = "json"
	asText   encoding = "text"   // the marker is the whole body
	asUpload encoding = "upload" // the marker is the name of a file
)

func hasBody(method string) bool { return method != http.MethodGet && method != http.MethodHead }

// with returns the request as a visitor would send it, with a value for its input.
func (r Request) with(value string, v *visitor) *http.Request {
	fields := map[string]any{}
	maps.Copy(fields, r.Fields)
	fields[r.Input] = value
	values := url.Values{}
	for name, content := range fields {
		values.Set(name, fmt.Sprint(content))
	}
	escaped := parameterPattern().ReplaceAllStringFunc(r.Path, func(parameter string) string {
		return url.PathEscape(cmp.Or(values.Get(strings.Trim(parameter, "{}")), ordinary))
	})
	path, _ := url.PathUnescape(escaped) // a path that cannot be read finds no route
	request := &http.Request{Method: r.Method, URL: &url.URL{Path: path, RawPath: escaped, RawQuery: values.Encode()}, Header: http.Header{}}
	if r.Headers && !strings.ContainsAny(value, "\r\n") {
		request.Header.Set(strings.ReplaceAll(strings.TrimPrefix(r.Input, "HTTP_"), "_", "-"), value)
		request.Header.Add("Cookie", r.Input+"="+value)
	}
	if hasBody(r.Method) {
		values.Set(v.formField, v.formToken)
		contentType, body := r.body(value, fields, values)
		request.Header.Set("Content-Type", contentType)
		request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	}
	return request
}

func (r Request) body(value string, fields map[string]any, values url.Values) (contentType string, body []byte) {
	switch r.Encoding {
	case asJSON:
		body, _ = json.Marshal(nestedBody(fields, r.Input)) // they came from JSON, or are as plain
		return "application/json", body
	case asText:
		return "text/plain", []byte(value)
	case asUpload:
		var out bytes.Buffer // which takes every write
		form := multipart.NewWriter(&out)
		for name := range values {
			if name != r.Input {
				_ = form.WriteField(name, values.Get(name))
			}
		}
		file, _ := form.CreateFormFile(r.Input, value)
		_, _ = io.WriteString(file, ordinary)
		_ = form.Close()
		return form.FormDataContentType(), out.Bytes()
	}
	return "application/x-www-form-urlencoded", []byte(values.Encode())
}

// reply is what became of one request. Its status is 0 if there was no answer.
type reply struct {
	status int
	header http.Header
	body   string
	rows   string
	// entered and reached say which of the target's witnesses ran.
	entered, reached bool
	// peers are those of the target that ran.
	peers []*target
}

// failed reports whether the application broke down over the request.
func (r reply) failed() bool { return r.status == 0 || r.status >= http.StatusInternalServerError }

// rejectedInput reports whether the application read the request and did not like its form.
func (r reply) rejectedInput() bool {
	return slices.Contains([]int{http.StatusBadRequest, http.StatusUnsupportedMediaType, http.StatusUnprocessableEntity}, r.status)
}

// denied reports whether the application asks the visitor to sign in.
func (r reply) denied() bool {
	return r.status == http.StatusUnauthorized || strs.ContainsFold(r.header.Get("Location"), loginWords...)
}
