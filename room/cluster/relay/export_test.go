package relay

// OwnerLimits lets a test shorten the wait for a silent node.
var OwnerLimits = &ownerLimits
