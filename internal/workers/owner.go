package workers

// An Owner is embedded in a Sorter that has a Pool of its own, so that the work
// which the front end does for that Sorter stays within its budget.
type Owner struct{ pool *Pool }

// Own returns an Owner of p.
func Own(p *Pool) Owner { return Owner{p} }

func (o *Owner) owned() *Pool { return o.pool }

// Of returns the Pool of sorter if it embeds an [Owner], and otherwise [Default].
func Of[Sorter any](sorter Sorter) *Pool {
	if o, ok := any(sorter).(interface{ owned() *Pool }); ok && o.owned() != nil {
		return o.owned()
	}
	return Default()
}
