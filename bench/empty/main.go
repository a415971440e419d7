// Command empty does nothing. Start-up is measured against it.
package main

func main() {}
