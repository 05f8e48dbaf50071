package ranks

const Patience = patience
