// Command accepted prints, for the GitHub Action, the review ids that a pull
// request's maintainers have accepted.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"
)

func main() {
	pull, err := fetch(os.Getenv)
	if err != nil {
		fmt.Fprintln(os.Stderr, "cannot read the pull request's reviews; the job needs `permissions: pull-requests: read`:", err)
		os.Exit(2)
	}
	fmt.Println(strings.Join(pull.accepted(), ","))
}

const query = `query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    author { login }
    latestOpinionatedReviews(last: 100, writersOnly: true) { nodes {
      state body author { login __typename } editor { login }
    } }
  } }
}`

type account struct {
	Login string
	Kind  string `json:"__typename"`
}

type review struct {
	State, Body string
	Author      account
	Editor      *account
}

type pullRequest struct {
	Author                   account
	LatestOpinionatedReviews struct{ Nodes []review }
}

// accepted returns the ids in standing approvals by people who can push.
func (p pullRequest) accepted() []string {
	var ids []string
	id := regexp.MustCompile(`\br-[0-9a-f]{32}\b`)
	for _, r := range p.LatestOpinionatedReviews.Nodes {
		if r.State == "APPROVED" && r.Author.Login != p.Author.Login && r.isAPersonsOwn() {
			ids = append(ids, id.FindAllString(r.Body, -1)...)
		}
	}
	return ids
}

// isAPersonsOwn rules out two ways in which an author can choose a review's words: an app
// or a workflow writes what it is told, and anyone who can push can edit another's review.
func (r review) isAPersonsOwn() bool {
	return r.Author.Kind == "User" && (r.Editor == nil || r.Editor.Login == r.Author.Login)
}

func fetch(variable func(string) string) (pullRequest, error) {
	owner, name, _ := strings.Cut(variable("GITHUB_REPOSITORY"), "/")
	number, err := strconv.Atoi(variable("PULL_REQUEST"))
	if err != nil {
		return pullRequest{}, err
	}
	body, err := json.Marshal(map[string]any{"query": query, "variables": map[string]any{"owner": owner, "name": name, "number": number}})
	if err != nil {
		return pullRequest{}, err
	}
	request, err := http.NewRequest(http.MethodPost, variable("GITHUB_GRAPHQL_URL"), bytes.NewReader(body))
	if err != nil {
		return pullRequest{}, err
	}
	request.Header.Set("Authorization", "Bearer "+variable("INPUT_TOKEN"))
	response, err := (&http.Client{Timeout: time.Minute}).Do(request)
	if err != nil {
		return pullRequest{}, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return pullRequest{}, errors.New(response.Status)
	}
	var answer struct {
		Data struct {
			Repository struct{ PullRequest pullRequest }
		}
		Errors []struct{ Message string }
	}
	if err = json.NewDecoder(response.Body).Decode(&answer); len(answer.Errors) > 0 {
		err = errors.New(answer.Errors[0].Message)
	}
	return answer.Data.Repository.PullRequest, err
}
